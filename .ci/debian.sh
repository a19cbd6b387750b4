# Sourced by the scripts that need programs from another release of Debian.

# Unpacks packages into a folder, with a state of their own, so that the system's stay as they are.
# Arguments: the folder, the release, the architecture, and the packages.
unpack() {
  local folder=$1 release=$2 architecture=$3 state=$1.apt
  mkdir -p "$state/lists/partial" "$state/debs"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${DEBIAN_MIRROR:-$(apt-get indextargets \
    --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$')} $release main" >"$state/sources.list"
  local apt=(apt-get -qq -o Dir::State="$state" -o Dir::State::Status=/dev/null -o Dir::Cache="$state" -o APT::Sandbox::User="$(id -un)"
    -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=- -o APT::Architecture="$architecture"
    -o APT::Architectures="$architecture")
  "${apt[@]}" update
  (cd "$state/debs" && "${apt[@]}" download "${@:4}" && for package in *.deb; do dpkg -x "$package" "$folder"; done)
  find "$folder" -type l -lname '/*' -exec sh -c 'ln -sfn "$0$(readlink "$1")" "$1"' "$folder" {} \;
}
