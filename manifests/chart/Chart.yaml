apiVersion: v2
name: pressrun
description: Keeps a fleet of serving pods on the right edition of each data product.
type: application
version: 0.2.0
appVersion: 0.2.0
# The agent is a native sidecar.
kubeVersion: ">=1.29.0-0"
