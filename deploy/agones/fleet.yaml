# Servers that wait to be allocated a match each. See docs/kubernetes.md.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: detent
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          containerPort: 7420
          protocol: TCP
      health:
        initialDelaySeconds: 5
        periodSeconds: 5
        failureThreshold: 3
      # The server drains on SIGTERM, within the ten minutes that the cluster autoscaler allows.
      eviction:
        safe: Always
      template:
        spec:
          # DETENT_DRAIN_TIMEOUT, and time to tell Agones and the clients.
          terminationGracePeriodSeconds: 600
          # A Service whose name starts with "detent" would otherwise add DETENT_ variables.
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: detentd
              # Build it with deploy/Dockerfile, and push it to a registry of your own.
              image: registry.example/detent:0.2.0
              env:
                - name: DETENT_LISTEN
                  value: 0.0.0.0:7420
                - name: DETENT_SECRET_FILE
                  value: /run/secrets/detent/secret
                - name: DETENT_DRAIN_TIMEOUT
                  value: "570"
                # A world runs on one worker, and the default is one for each of the node's processors.
                - name: DETENT_WORKERS
                  value: "1"
                - name: DETENT_LOG_FORMAT
                  value: json
              # No limit on CPU: throttling would make ticks late.
              resources:
                requests:
                  cpu: 250m
                  memory: 128Mi
                limits:
                  memory: 512Mi
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: secret
                  mountPath: /run/secrets/detent
                  readOnly: true
          volumes:
            - name: secret
              secret:
                secretName: detent
                defaultMode: 288 # 0440
                items:
                  - key: secret
                    path: secret
