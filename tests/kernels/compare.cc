// The comparer against std::lexicographical_compare.
#include <algorithm>
#include <gcv/compare.h>
#include <limits>
#include <vector>

#include "kernels/suites.h"
#include "support/image.h"
#include "support/testing.h"

namespace {

template <typename Number> using Range = std::vector<Number>;

// The ranges start `skip` elements into their memory, which takes away their alignment.
template <typename Number>
void
check (GcvCompare *compare, GcvBackend backend, Range<Number> a, Range<Number> b, gsize skip = 0)
{
  const gint64 order = std::lexicographical_compare (b.begin (), b.end (), a.begin (), a.end ())
      - std::lexicographical_compare (a.begin (), a.end (), b.begin (), b.end ());
  const auto undecided = [] (Number x, Number y) { return !(x < y) && !(y < x); };
  const gsize position
      = std::mismatch (a.begin (), a.end (), b.begin (), b.end (), undecided).first - a.begin ();

  a.insert (a.begin (), skip, 1);
  g_autoptr (Image) first = image_new_array (a.data (), a.size () * sizeof (Number));
  g_autoptr (Image) second = image_new_array (b.data (), b.size () * sizeof (Number));
  g_autoptr (Image) result = image_new_array (nullptr, sizeof (GcvComparison));

  assert_ok (
      gcv_compare_ranges (compare, static_cast<Number *> (image_plane (first, backend).data) + skip,
          a.size () - skip, b.empty () ? nullptr : image_plane (second, backend).data, b.size (),
          static_cast<GcvComparison *> (image_plane (result, backend).data), nullptr, &error));
  image_fetch (result);
  g_assert_cmpint (static_cast<GcvComparison *> (result->host.data)->order, ==, order);
  g_assert_cmpuint (static_cast<GcvComparison *> (result->host.data)->position, ==, position);
}

template <typename Number, GcvNumberType TYPE>
void
test_type (GcvBackend backend)
{
  using Limits = std::numeric_limits<Number>;
  const GcvCompareParams params = { sizeof params, TYPE };
  // For integers the NaN and the infinity are 0.
  const Number nan = Limits::quiet_NaN (),
               values[] = { 0, Number (-Number (0)), 1, Number (-1), Limits::lowest (),
                 Limits::max (), Limits::denorm_min (), Limits::infinity (), nan };
  const std::pair<Range<Number>, Range<Number>> cases[]
      = { { {}, {} }, { {}, { 0 } }, { { 1, 2 }, { 1, 2, 0 } }, { { 1, 2, 3 }, { 1, 2, 4 } },
          { { 2, 0 }, { 1, 9 } }, { { nan, 1 }, { 0, 2 } }, { { nan }, { nan } } };
  g_autoptr (GcvCompare) compare = nullptr;

  assert_ok (compare = gcv_compare_new (backend, &params, &error));
  for (const auto &[a, b] : cases) {
    check (compare, backend, a, b);
    check (compare, backend, b, a);
  }
  for (const Number a : values)
    for (const Number b : values)
      check<Number> (compare, backend, { 5, a }, { 5, b });

  for (gint index = 0; index < random_cases (40); index++) {
    g_autoptr (GRand) random = case_random (index);
    const gint length
        = index < 2 ? 20000000 / sizeof (Number) : between (random, 1, index % 2 ? 70 : 70000);
    Range<Number> a (length);

    for (gint i = 0; i < length; i++)
      a[i] = values[(i + i / 7) % std::size (values)];
    Range<Number> b = a;
    for (gint changes = index == 0 ? 0 : between (random, 0, 6); changes > 0; changes--)
      b[between (random, 0, length - 1)] = values[between (random, 0, std::size (values) - 1)];
    if (index % 4 == 0) {
      a.back () = 7;
      b.back () = 8;
    }
    b.resize (length - (index % 5 == 4));
    check (compare, backend, a, b, index % 3 == 2);
  }
}

void
test_types (GcvBackend backend)
{
  test_type<gint8, GCV_NUMBER_INT8> (backend);
  test_type<guint8, GCV_NUMBER_UINT8> (backend);
  test_type<gint16, GCV_NUMBER_INT16> (backend);
  test_type<guint16, GCV_NUMBER_UINT16> (backend);
  test_type<gint32, GCV_NUMBER_INT32> (backend);
  test_type<guint32, GCV_NUMBER_UINT32> (backend);
  test_type<gint64, GCV_NUMBER_INT64> (backend);
  test_type<guint64, GCV_NUMBER_UINT64> (backend);
  test_type<gfloat, GCV_NUMBER_FLOAT> (backend);
  test_type<gdouble, GCV_NUMBER_DOUBLE> (backend);
}

} // namespace

void
add_compare_tests ()
{
  add_for_backends ("/compare/types", test_types);
}
