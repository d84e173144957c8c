# The package takes a copy of the library, because a wheel cannot hold links.
package_dir = import('python').find_installation(pure: false).get_install_dir()
install_subdir('gcv', install_dir: package_dir, install_tag: 'python-runtime',
  exclude_directories: ['__pycache__', 'commands/__pycache__'])
custom_target('python-library',
  input: libgcv,
  output: 'libgcv.so.0',
  command: ['strip', '--strip-unneeded', '-o', '@OUTPUT@', '@INPUT@'],
  install: true,
  install_dir: package_dir / 'gcv',
  install_tag: 'python-runtime',
)
