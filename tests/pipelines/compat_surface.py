"""The public surface of this build, and what it has lost since a release.

A part of the surface maps names to their attributes. Its record has a line for each name:
`name attribute=value ...`.
"""

import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from launching import BUILD, ROOT

RECORDS = ROOT / "tests" / "compat"
RELEASES = (RECORDS / "releases.txt").read_text().split()
CHANGED_DEFAULTS = RECORDS / "changed-defaults.txt"
DESCRIBE = BUILD / "tests" / "describe-elements"


class Unavailable(Exception):
    """This host or build cannot show a part of the surface."""


def parse(text):
    lines = filter(None, (shlex.split(line, comments=True) for line in text.splitlines()))
    return {name: dict(word.split("=", 1) for word in words) for name, *words in lines}


def format_line(name, attributes):
    return " ".join([name, *(f"{key}={shlex.quote(value)}" for key, value in attributes.items())])


def run(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def needs_source_tree():
    if not (ROOT / "dev").exists():
        raise Unavailable("there is no source tree")


def compile_c(source, include, *options):
    needs_source_tree()
    flags = run("pkg-config", "--cflags", "gstreamer-1.0").split()
    compiler = shlex.split(os.environ.get("CC", "cc"))
    return run(*compiler, f"-I{include}", *flags, *options, "-xc", "-", input=source)


def strip_comments(source):
    return re.sub(r"/\*.*?\*/", "", source, flags=re.DOTALL)


def symbols():
    needs_source_tree()
    library = BUILD / "gst" / "libgcv.so.0"
    return parse(run("nm", "-D", "--defined-only", "--format=just-symbols", library))


def names_from_header(include, header):
    """The names that a program gets by including this header alone."""
    source = compile_c(f"#include <{header}>\n", include, "-E", "-dD", "-P")
    return set(re.findall(r"\b(?:gcv_|Gcv|GCV_)\w+", source))


def prototypes(source):
    found = {}
    for result, name, parameters in re.findall(r"^GCV_API ([^(]*?)(\w+) \(([^;]*)\)", source, re.M):
        types = [re.sub(r"(?<=[ *])\w+$", "", " ".join(p.split())) for p in parameters.split(",")]
        takes = ", ".join(kind.strip() for kind in types)
        found[name] = {"returns": " ".join(result.split()), "takes": takes}
    return found


def typedefs(keyword, source):
    """The body and the name of each struct or enum."""
    return re.findall(rf"typedef {keyword} (?:\w+ )?\{{([^}}]*)\}} (\w+);", source)


def fields_of(body):
    """Each field's name and type, as in ("data", "guint8 *")."""
    for declaration in " ".join(body.split()).split(";")[:-1]:
        if callback := re.fullmatch(r" ?(.*?)\(\*(\w+)\).*", declaration):
            yield callback[2], f"{callback[1]}(*)"
            continue
        base, declarators = re.fullmatch(r" ?([\w *]+) (.*)", declaration).groups()
        for stars, name, extent in re.findall(r"(\**)(\w+)((?:\[[^]]*\])*)", declarators):
            yield name, f"{base} {stars}{extent}".strip()


def is_number(kind, source):
    enums = [name for _, name in typedefs("enum", source)]
    return kind in enums or re.fullmatch(r"g(u?int\d*|float|double|boolean|size)", kind)


def struct_probes(name, body, source):
    # A caller states the size of a struct with struct_size, so only such a struct may grow. Callers
    # allocate the others or index arrays of them. Metas are opaque and have no layout to keep.
    fields = dict(fields_of(body))
    size = "least-size" if "struct_size" in fields else "size"
    yield f'printf ("{name} {size}=%zu alignment=%zu\\n", sizeof ({name}), _Alignof ({name}));'
    initializer = re.sub(r"(?<!^)(?=[A-Z])", "_", name).upper() + "_INIT"
    for field, kind in fields.items():
        line = format_line(f"{name}.{field}", {"type": kind})
        yield f'printf ("{line} offset=%zu", offsetof ({name}, {field}));'
        if (
            f"#define {initializer}" in source
            and field != "struct_size"
            and is_number(kind, source)
        ):
            yield f"{{ {name} value = {initializer}; PRINT_DEFAULT (value.{field}); }}"
        yield 'printf ("\\n");'


PROBE = """
#include <stddef.h>
#include <stdio.h>
#define PRINT_DEFAULT(field) printf (" default=%%g", (double) (field))
int main (void) { %s }
"""


def c_api():
    """Prototypes, and the layouts and constants that the compiler finds in the headers."""
    include = ROOT / "include"
    headers = sorted(include.rglob("*.h"))
    source = "".join(path.read_text() for path in headers)
    private = r"/\*< private >\*/[^}]*?(?=/\*< public >\*/|\})"
    source = strip_comments(re.sub(private, "", source))

    constants = re.findall(r"^#define (GCV_\w+) [-(\w <]*\b\d+\)?$", source, re.M)
    for body, _ in typedefs("enum", source):
        constants += re.findall(r"^\s*(GCV_\w+)", body, re.M)
    probes = [f'printf ("{name} value=%lld\\n", (long long) {name});' for name in constants]
    for body, name in typedefs("struct", source):
        probes += struct_probes(name, body, source)

    includes = "".join(f"#include <{path.relative_to(include)}>\n" for path in headers)
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "probe")
        compile_c(includes + PROBE % "\n".join(probes), include, "-o", program)
        return prototypes(source) | parse(run(program))


def has_cuda():
    return parse(run(DESCRIBE))["build"]["cuda"] == "1"


def elements():
    # The type annotations that GStreamer would infer only lengthen the record.
    found = parse(re.sub(r"\((string|int|fraction)\)", "", run(DESCRIBE)))
    del found["build"]
    return dict(sorted(found.items()))


def introspection():
    path = BUILD / "gst" / "Gcv-1.0.gir"
    if not path.exists():
        raise Unavailable("there is no introspection data")
    core = "{http://www.gtk.org/introspection/core/1.0}"

    def describe(value):
        kind = value.find(f".//{core}type").get("name")
        owned = value.get("transfer-ownership") == "full" and not kind.startswith("g")
        return " ".join(filter(None, [value.get("direction"), owned and "owned", kind]))

    def walk(parent, prefix):
        for node in parent:
            hidden = node.get("introspectable") == "0" or node.get("private") == "1"
            if hidden or not node.tag.startswith(core) or not node.get("name"):
                continue
            name, result = f"{prefix}.{node.get('name')}", node.find(f"{core}return-value")
            if result is not None:
                takes = ", ".join(map(describe, node.iter(f"{core}parameter")))
                yield name, {"returns": describe(result), "takes": takes}
            elif node.tag != f"{core}type":
                yield name, {"value": node.get("value")} if node.get("value") else {}
                yield from walk(node, name)

    return dict(walk(ElementTree.parse(path).find(f"{core}namespace"), "Gcv"))


def dev_commands():
    """The commands that `dev` dispatches, and the modes that `dev test` hands to run-tests."""
    needs_source_tree()
    dispatch = (ROOT / "dev").read_text().split("case $command in")[1]
    labels = " ".join(re.findall(r"^  ([a-z][^)]*)\)", dispatch, re.M))
    found = {name: {} for name in sorted(re.findall(r"[\w-]+", labels))}
    modes = re.findall(r"^#   run-tests (--\w+)", (ROOT / "tests" / "run-tests").read_text(), re.M)
    if "test" in found:
        found["test"] = {"members": ",".join(modes)}
    return found


PARTS = {
    "symbols": symbols,
    "c-api": c_api,
    "elements": elements,
    "introspection": introspection,
    "dev-commands": dev_commands,
}


def is_subset(old, new):
    return set(old.split(",")) <= set(new.split(","))


def is_subrange(old, new):
    def bounds(text):
        return [int(end) if end.lstrip("-").isdigit() else float(end) for end in text.split("..")]

    (old_low, old_high), (new_low, new_high) = bounds(old), bounds(new)
    return new_low <= old_low and old_high <= new_high


def is_subcaps(old, new):
    return subprocess.call([DESCRIBE, old, new]) == 0


# The attributes that may change, and how. Any other must stay equal.
MAY_GROW = {
    "access": is_subset,
    "members": is_subset,
    "range": is_subrange,
    "caps": is_subcaps,
    "cuda-caps": is_subcaps,
    "least-size": lambda old, new: int(old) <= int(new),
}


def losses(recorded, current, changed_defaults):
    """A sentence for each thing of the record that the current surface no longer offers."""
    for name, attributes in recorded.items():
        if name not in current:
            yield f"{name} is gone"
            continue
        for key, old in attributes.items():
            new = current[name].get(key)
            if new == old or (key == "cuda-caps" and not has_cuda()):
                continue
            if new is None:
                yield f"{name} has lost {key}={old}"
            elif key == "default":
                if changed_defaults.get(name) != {key: new}:
                    yield (
                        f"{name} had the default {old} and has {new}. If that is meant, add this "
                        f"line to {CHANGED_DEFAULTS.relative_to(ROOT)}: "
                        + format_line(name, {key: new})
                    )
            elif not (key in MAY_GROW and MAY_GROW[key](old, new)):
                yield f"{name} had {key}={old} and has {key}={new}"
