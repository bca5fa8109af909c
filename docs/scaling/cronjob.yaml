apiVersion: batch/v1
kind: CronJob
metadata:
  name: fleet-drift
  namespace: fleet-checks
spec:
  schedule: "*/10 * * * *"
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 3
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 4 # the N of --shard
      parallelism: 4
      # Findings fail a pod. It is not retried, and the other shards run to their end.
      backoffLimitPerIndex: 0
      activeDeadlineSeconds: 600
      template:
        metadata:
          labels:
            app.kubernetes.io/name: fleet-drift
        spec:
          serviceAccountName: fleet-checks
          restartPolicy: Never
          containers:
            - name: drift
              image: registry.example.com/kubectl-sveltos:v0.1.0
              args: [drift, --shard=$(JOB_COMPLETION_INDEX)/4, --output=json]
              resources:
                requests: {cpu: 500m, memory: 256Mi}
                limits: {memory: 512Mi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
              volumeMounts:
                - {name: tmp, mountPath: /tmp}
          volumes:
            - {name: tmp, emptyDir: {}}
