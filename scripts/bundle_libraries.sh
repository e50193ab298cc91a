#!/usr/bin/env bash
# Copies the shared libraries that some programs load, with their licence notices. It needs Debian or Ubuntu.
#
#   scripts/bundle_libraries.sh LIBRARY_FOLDER NOTICE_FOLDER PROGRAM...
#
# The C and C++ libraries are left to the host, since its driver and its MPI were built against them.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

(($# >= 3)) || fail "usage: $0 LIBRARY_FOLDER NOTICE_FOLDER PROGRAM..."
folder=$1 notices=$2
# A GCC that is not a package may have its own libgomp first in the search path. The system's suffices, and has a notice.
listing=$(LD_LIBRARY_PATH=/usr/lib/$(uname -m)-linux-gnu ldd "${@:3}")
if grep -F 'not found' <<<"$listing" >&2; then fail "the libraries above are missing; scripts/setup.sh installs them"; fi
libraries=$(awk '$2 == "=>" && $1 !~ /^lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\+\+)\.so/ { print $3 }' <<<"$listing" |
  sort -u)

mkdir -p "$folder" "$notices"
echo "Each bundled library is an unchanged copy from this package. \`apt-get source SOURCE=VERSION\` gets its source." \
  >"$notices/libraries.txt"
while read -r library; do
  # dpkg knows a file under /lib or under /usr/lib, though they are one folder.
  file=$(realpath "$library")
  owner=$(dpkg-query --search "*${file#/usr}") || fail "no package owns $library, so its licence is unknown"
  package=${owner%%:*}
  cp --dereference "$library" "$folder"
  cp "/usr/share/doc/$package/copyright" "$notices/$package.txt"
  dpkg-query --show --showformat "${library##*/}  $package  \${source:Package}=\${source:Version}\n" "${owner%%: *}" \
    >>"$notices/libraries.txt"
done <<<"$libraries"
# The notices refer to these texts.
cp --recursive /usr/share/common-licenses "$notices"
