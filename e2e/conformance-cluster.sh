#!/usr/bin/env bash
# Serves the recorded lakes among the given folders on the sandbox. It passes on the replay's report from standard input,
# and adds its own cases to that report's count.
#
#   ... | conformance-cluster.sh FOLDER...
source "$(dirname "$0")/../scripts/common.sh"

passed=0 failed=0
while IFS= read -r line; do
  if [[ $line =~ ^([0-9]+)\ passed,\ ([0-9]+)\ failed$ ]]; then
    passed=${BASH_REMATCH[1]} failed=${BASH_REMATCH[2]}
  else
    printf '%s\n' "$line"
  fi
done

obstacle=$(sandbox_obstacle)
log=target/conformance-cluster.log
mkdir -p target
for folder; do
  [[ -f $folder/expected.json ]] || continue
  if [[ $obstacle ]]; then
    echo "Did not serve $folder on a cluster: this machine cannot run the sandbox, as $obstacle"
    continue
  fi
  status=0
  SUITE='' TEST=DuckLakeConformance CASES=$folder e2e/suites.sh | tee $log || status=$?
  good=$(grep -c '^passed ' $log || true)
  bad=$(grep -c '^FAILED ' $log || true)
  # A run that broke before its first case has failed too.
  ((status == 0 || bad > 0)) || bad=1
  passed=$((passed + good)) failed=$((failed + bad))
done
echo "$passed passed, $failed failed"
((failed == 0 && passed > 0))
