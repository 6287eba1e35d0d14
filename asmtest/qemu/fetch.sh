#!/bin/sh
# Usage: fetch.sh 5|10|11
#
# Puts that release of qemu-riscv64 where package qemu looks for it. It comes out of Debian's package, from the mirror
# that apt already uses. apt works on a private list of sources, so the system's own sources and packages stay as they are.
set -eu

release=${1-}
case $release in
5) suite=bullseye package=qemu-user-static ;;
10) suite=bookworm-backports package=qemu-user ;;
11) suite=trixie-backports package=qemu-user ;;
*) echo "usage: $0 5|10|11" >&2; exit 2 ;;
esac

folder=${XDG_CACHE_HOME:-$HOME/.cache}/rvasm
program=$folder/qemu-riscv64-$release
if [ -x "$program" ]; then
	exit 0
fi

codename=$(. /etc/os-release && echo "$VERSION_CODENAME")
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $codename" | head -n 1)

# The work lies beside the result, so that one rename puts a whole program in place.
mkdir -p "$folder"
work=$(mktemp -d "$folder/fetch.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial parts
echo "deb $mirror $suite main" >sources.list
cat >apt.conf <<END
Dir::Etc::SourceList "$work/sources.list";
Dir::Etc::SourceParts "$work/parts";
Dir::State::Lists "$work/lists";
Dir::Cache "$work";
APT::Sandbox::User "$(id -un)";
END

apt-get -qq -c apt.conf update
apt-get -qq -c apt.conf download "$package/$suite"
dpkg-deb --extract "$package"_*.deb files
# qemu-user has a link of the other name.
mv "$(find files/usr/bin -type f -name 'qemu-riscv64*')" "$program"
