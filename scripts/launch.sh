# shellcheck shell=sh disable=SC2154
# What the launchers of a checkout and of a release share. Each sets root, the jars cli and node,
# and work, a folder for what it makes.

fail() {
  printf 'strait: %s\n' "$1" >&2
  exit 1
}

find_java() {
  if [ -n "${JAVA_HOME:-}" ]; then
    java=$JAVA_HOME/bin/java
    [ -x "$java" ] || fail "JAVA_HOME ($JAVA_HOME) has no bin/java; set it to a JDK, 17 or later"
  else
    java=$(command -v java) ||
      fail "Java is missing; install a JDK, 17 or later (Debian: apt install default-jdk-headless)"
  fi
  # The release file spares starting a JVM to ask.
  java_bin=$(readlink -f -- "$java")
  java_bin=${java_bin%/*}
  version=
  if [ -r "$java_bin/../release" ]; then
    while IFS= read -r line; do
      case $line in JAVA_VERSION=*) version=$line ;; esac
    done <"$java_bin/../release"
  fi
  [ -n "$version" ] || version=$("$java" -version 2>&1 </dev/null | grep ' version "') || true
  version=${version#*\"}
  version=${version%%\"*}
  major=${version%%[!0-9]*}
  [ "${major:-0}" -ge 17 ] ||
    fail "$java is Java ${version:-of no known version}; install 17 or later, or set JAVA_HOME to it"
}

# Launchers that start together take turns, each until its subshell ends. Fails if work is read-only.
take_turn() {
  mkdir -p "$work" 2>/dev/null && [ -w "$work" ] || return 1
  exec 9>>"$work/launcher.lock"
  if command -v flock >/dev/null; then
    flock 9
  else
    perl -e 'flock STDIN, 2' <&9 # macOS
  fi
}

# needs_archive JAR: its archive lies beside it.
needs_archive() {
  [ -w "${1%/*}" ] && [ -z "$(find "${1%.jar}.jsa" -newer "$1" 2>/dev/null)" ]
}

# make_archive JAR CLASS [ARGUMENT]: the classes that a trial run loads, ready to map. A failure leaves
# an empty file and slower starts.
make_archive() {
  archive=${1%.jar}.jsa
  "$java" -XX:ArchiveClassesAtExit="$archive.new" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
    -cp "$@" >/dev/null 2>&1 || true
  touch "$archive.new"
  mv -f "$archive.new" "$archive"
}

make_archives() {
  if needs_archive "$cli"; then make_archive "$cli" io.strait.cli.ClassArchiveRun; fi
  if needs_archive "$node"; then
    rm -rf "$work/trial"
    make_archive "$node" io.strait.node.ClassArchiveRun "$work/trial"
  fi
}

# run JAR "JVM OPTIONS" ARGUMENT...
run() {
  jar=$1 options=$2
  shift 2
  # shellcheck disable=SC2086
  set -- $options ${JAVA_OPTS:-} -jar "$jar" "$@"
  if [ -s "${jar%.jar}.jsa" ]; then
    set -- -XX:SharedArchiveFile="${jar%.jar}.jsa" -Xshare:auto '-Xlog:cds*=off' "$@"
  fi
  exec "$java" "$@"
}

# Becomes the JVM, so that signals reach it.
launch() {
  # In the POSIX locale, or one that is not installed, Java mangles all but ASCII in its arguments.
  if [ "$(locale charmap 2>&1)" != UTF-8 ]; then
    export LC_ALL=C.UTF-8
  fi

  set -f # the options are split at blanks, and hold no patterns
  node_collector=-XX:+UseParallelGC
  cli_collector=-XX:+UseSerialGC
  for option in ${JAVA_OPTS:-} ${JDK_JAVA_OPTIONS:-} ${JAVA_TOOL_OPTIONS:-}; do
    case $option in -XX:+Use*GC) node_collector='' cli_collector='' ;; esac
  done

  case ${1:-} in
  node)
    shift
    # With less inlining the JIT compiler takes half the time, and rows move no slower.
    run "$node" "$node_collector -XX:MaxInlineLevel=3 -XX:FreqInlineSize=60 -XX:InlineSmallCode=600" "$@"
    ;;
  selftest)
    # The node that it starts takes the same options.
    run "$node" "$node_collector -Djdk.console=java.base" "$@"
    ;;
  demo)
    shift
    exec "$root/scripts/demo" "$@"
    ;;
  *)
    export STRAIT_LAUNCHER="$script"
    # From Java 22, only this console tells a terminal from a pipe.
    run "$cli" "-XX:TieredStopAtLevel=1 $cli_collector -XX:-UsePerfData -Djdk.console=java.base" "$@"
    ;;
  esac
}
