#!/usr/bin/env bash
# Runs a command beside a one-node SLURM cluster on loopback, and stops the cluster afterwards.
#
#   tests/workflow/slurm_cluster.sh snakemake --profile workflow/profiles/slurm
#
# It needs root, and Debian's slurm-wlm, munge and iproute2. Private mount, network and process
# namespaces keep it off the machine's own configuration and ports, and end every daemon with it.
set -euo pipefail

if [ $$ -ne 1 ]; then
    exec unshare --mount --net --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi

ip link set lo up
ip addr add 127.0.0.2/8 dev lo # without a second address, SLURM resolves no host at all
# The configuration must be in /etc/slurm: Snakemake's plugin drops SLURM_CONF before srun.
for folder in /etc/slurm /etc/munge /run /var/spool; do
    mount -t tmpfs -o mode=755 none "$folder"
done
mkdir -p /run/munge /var/spool/state /var/spool/slurmd
mungekey --create --keyfile /etc/munge/munge.key

host=$(hostname -s)
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SlurmdParameters=config_overrides
StateSaveLocation=/var/spool/state
SlurmdSpoolDir=/var/spool/slurmd
NodeName=$host NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=main Nodes=$host Default=YES State=UP
CONF

munged --force --log-file /run/munge/log --seed-file /run/munge/seed
slurmctld -D >/run/slurmctld.log 2>&1 &
slurmd -D >/run/slurmd.log 2>&1 &
for _ in $(seq 60); do
    if [ "$(sinfo --noheader --format %t 2>/dev/null)" = idle ]; then
        "$@"
        exit
    fi
    sleep 0.5
done
tail /run/slurm*.log >&2
exit 1
