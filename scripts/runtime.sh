# shellcheck shell=bash
# Sourced by the scripts that build: the trimmed Java runtime that the command and both images run on.

# Not jdk.jfr: where DuckDB's driver finds the flight recorder it starts it, which takes longer than checking an edition.
RUNTIME_MODULES=java.base,java.compiler,java.instrument,java.logging,java.management,java.naming,java.net.http
RUNTIME_MODULES+=,java.security.jgss,java.sql,java.sql.rowset,java.xml,jdk.httpserver,jdk.management
RUNTIME_MODULES+=,jdk.naming.dns,jdk.net,jdk.unsupported,jdk.zipfs

# conda-forge's JDK cannot be linked, so it is taken whole, with the C++ and zlib libraries of its environment.
copy_runtime() {
  mkdir "$1"
  cp -rL "$JAVA_HOME"/{bin,conf,legal,lib,release} "$1"
  rm -rf "$1"/lib/{src.zip,ct.sym,fonts}
  [[ ! -d $JAVA_HOME/../../conda-meta ]] || cp -L "$JAVA_HOME"/../lib{stdc++.so.6,gcc_s.so.1,z.so.1} "$1/lib"
}

make_runtime() {
  say "Making a Java runtime from $JAVA_HOME"
  if [[ -d $JAVA_HOME/jmods || $(jlink --help) == *"run-time image enabled"* ]]; then
    jlink --add-modules "$RUNTIME_MODULES" --no-header-files --no-man-pages --generate-cds-archive --output "$1" >&2
  else
    copy_runtime "$1"
  fi
  rm -f "$1"/lib/server/classes_*.jsa # For heaps over 32 GiB and other object layouts.
}

need_runtime() {
  need_java
  RUNTIME=$CACHE/runtime-$(cat "$JAVA_HOME/release" scripts/runtime.sh | digest)
  once "$RUNTIME" make_runtime "$RUNTIME"
}
