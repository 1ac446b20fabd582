# A load test of the fleet: each pod allocates a server, and plays on it. See docs/kubernetes.md.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: detent-bots
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: detent-bots
rules:
  - apiGroups: [allocation.agones.dev]
    resources: [gameserverallocations]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: detent-bots
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: detent-bots
subjects:
  - kind: ServiceAccount
    name: detent-bots
---
apiVersion: batch/v1
kind: Job
metadata:
  name: detent-bots
spec:
  # Raise both, and the autoscaler's bufferSize with them, so that all the pods start at once.
  completions: 2
  parallelism: 2
  completionMode: Indexed
  # A pod that fails is not run again, and does not stop the others.
  backoffLimitPerIndex: 0
  activeDeadlineSeconds: 1800
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: detent-bots
      # A Service whose name starts with "detent" would otherwise add DETENT_ variables.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      initContainers:
        # Asks for a server as a matchmaker would, and waits while none is ready.
        - name: allocate
          image: curlimages/curl:8.10.1
          env:
            - name: ALLOCATION
              # With no scene, the server waits this long for the bots to make worlds, and ends with them.
              value: >-
                {"apiVersion": "allocation.agones.dev/v1", "kind": "GameServerAllocation",
                "spec": {"selectors": [{"matchLabels": {"agones.dev/fleet": "detent"}}],
                "metadata": {"annotations": {"detent/empty-timeout": "300"}}}}
          command: [sh, -euc]
          args:
            - |
              account=/var/run/secrets/kubernetes.io/serviceaccount
              bracket() { case $1 in *:*) echo "[$1]" ;; *) echo "$1" ;; esac; }
              api=https://$(bracket "$KUBERNETES_SERVICE_HOST"):$KUBERNETES_SERVICE_PORT
              url=$api/apis/allocation.agones.dev/v1/namespaces/$(cat $account/namespace)/gameserverallocations
              first() { tr -d ' \n' < /run/bots/allocation | grep -o "\"$1\":[^,}]*" | head -n 1 | cut -d : -f 2- | tr -d '"'; }
              while
                curl --silent --show-error --fail --cacert $account/ca.crt --output /run/bots/allocation \
                  --header "Authorization: Bearer $(cat $account/token)" \
                  --header 'Content-Type: application/json' --data "$ALLOCATION" "$url" || exit
                [ "$(first state)" != Allocated ]
              do
                echo "no server is ready"
                sleep 1
              done
              host=$(first address)
              echo "$(bracket "$host"):$(first port)" > /run/bots/server
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: handover
              mountPath: /run/bots
      containers:
        - name: bots
          # The same image as the fleet's.
          image: registry.example/detent:0.2.0
          # The log holds only the saved run, for `detent report`. Errors go to `kubectl describe pod`.
          command:
            - sh
            - -euc
            - |
              exec 2> /dev/termination-log
              read -r server < /run/bots/server
              exec detent bots --server "$server" --secret-file /run/secrets/detent/secret \
                --seed "$((JOB_COMPLETION_INDEX + 1))" --save - "$@"
            - bots
          # What each pod plays.
          args: [--scene, shooter, --worlds, "4", --players, "16", --ramp, "10", --warmup, "5", --seconds, "120"]
          # A core of its own, and no limit on it: throttling would make the bots the bottleneck.
          resources:
            requests:
              cpu: "1"
              memory: 128Mi
            limits:
              memory: 1Gi
          securityContext: *confined
          volumeMounts:
            - name: handover
              mountPath: /run/bots
              readOnly: true
            - name: secret
              mountPath: /run/secrets/detent
              readOnly: true
      volumes:
        - name: handover
          emptyDir: {}
        - name: secret
          secret:
            secretName: detent
            defaultMode: 288 # 0440
            items:
              - key: secret
                path: secret
