# In place of product.yaml: switches running pods to a release, one canary first, and restarts none.
apiVersion: pressrun.dev/v1alpha1
kind: Product
metadata:
  name: census
spec:
  schemaVersion: "2.52" # The store schema that the server reads.
  catalog:
    url: s3://stats/catalog
    endpoint: http://10.99.0.1:9000
    pathStyle: true
    secretRef: {name: catalog-read}
  targets:
    - {kind: Deployment, name: census-api}
  rollout:
    strategy: InPlace
    steps:
      - {pods: 1, soak: 30s}
    reload: {port: 8000, path: /reload}
