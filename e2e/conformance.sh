#!/usr/bin/env bash
# Replays the folder of Inventory cases or of lakes that CASES names, or else both of the usual ones.
source "$(dirname "$0")/../scripts/common.sh"
# shellcheck source=../scripts/maven.sh
source scripts/maven.sh

need_java
package e2e/conformance
folders=(../shared/conformance/{inventory,ducklake-1.0})
[[ -z ${CASES:-} ]] || folders=("$CASES")
java --enable-native-access=ALL-UNNAMED -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp "$(classpath_of e2e/conformance)" \
  dev.pressrun.conformance.Main "${folders[@]}" | e2e/conformance-cluster.sh "${folders[@]}"
