# A workload opts in with a volume named "editions". The operator adds the sidecar that fills it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: census-api
spec:
  replicas: 3
  strategy:
    # No pod goes before its replacement is ready, so a bad edition costs no capacity.
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app: census-api}
  template:
    metadata:
      labels: {app: census-api}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: localhost/pressrun-server:0.2.0 # The sample server; put yours here.
          envFrom:
            - secretRef: {name: catalog-read} # It reads the Parquet from the bucket.
          ports:
            - {name: http, containerPort: 8000}
          readinessProbe: # Fails until /editions/current.json exists.
            httpGet: {path: /ready, port: http}
            periodSeconds: 1
            timeoutSeconds: 10
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: editions, mountPath: /editions, readOnly: true}
      volumes:
        - {name: editions, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: census-api
spec:
  selector: {app: census-api}
  ports:
    - {port: 80, targetPort: http}
