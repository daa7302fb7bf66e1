# Keeps census-api on the live edition of the product "census", replacing its pods at each release.
apiVersion: pressrun.dev/v1alpha1
kind: Product
metadata:
  name: census
spec:
  schemaVersion: "2.52" # The store schema that the server reads.
  catalog:
    url: s3://stats/catalog
    endpoint: http://10.99.0.1:9000 # The sandbox's MinIO. Leave this and pathStyle out for AWS.
    pathStyle: true
    secretRef: {name: catalog-read}
    pollInterval: 2s
  targets:
    - {kind: Deployment, name: census-api}
