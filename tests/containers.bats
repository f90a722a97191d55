# The short names of cgroups, from their paths and from the files that runtimes keep.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

POD=0f9c2a1e-7b3d-4c58-9e10-a2b4c6d8e0f2
PODS=kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod${POD//-/_}.slice

# id_of DIGIT: a container's id.
id_of() {
	printf "$1%.0s" {1..64}
}

# cgroups PATH...: in the trees 1 and 2. Each has one process, from pid 11 on, and is throttled.
cgroups() {
	local n path pid
	for n in 1 2; do
		tree "$n" "$n" && put "$n/sys/fs/cgroup/cgroup.controllers" cpu
		pid=10
		for path; do
			put "$n/sys/fs/cgroup/$path/cpu.stat" "usage_usec $n" "nr_periods $n" "nr_throttled $n"
			put "$n/sys/fs/cgroup/$path/cpu.max" "50000 100000"
			process "$n" $((++pid)) job utime=$n && put "$n/proc/$pid/cgroup" "0::/$path"
		done
	done
	series 1 2
}

names() {
	rows cgroup_name pstat "${roots[@]}"
}

@test "each runtime's containers are named from its files" {
	cgroups "system.slice/docker-$(id_of a).scope" "docker/$(id_of b)" "machine.slice/libpod-$(id_of c).scope/container" \
		"$PODS/cri-containerd-$(id_of d).scope" "$PODS/crio-$(id_of e).scope" "kubepods/besteffort/pod$POD/$(id_of f)" \
		"$PODS" "default/$(id_of 1)"
	put 2/etc/docker/daemon.json '{"data-root": "/srv/docker"}'
	put "2/srv/docker/containers/$(id_of a)/config.v2.json" '{"MountPoints":{"/d":{"Name":"volume"}},"Name":"/web"}'
	put "2/srv/docker/containers/$(id_of b)/config.v2.json" '{"Name":"/café \"x\"","State":{"Pid":99999999999999999999}}'
	put 2/var/lib/containers/storage/overlay-containers/volatile-containers.json \
		"[{\"id\":\"$(id_of 9)\",\"names\":[\"other\"]},{\"id\":\"$(id_of c)\",\"names\":[\"db\"]}]"
	put "2/run/containerd/io.containerd.runtime.v2.task/k8s.io/$(id_of d)/config.json" '{"annotations":{"io.kubernetes.cri.container-name":"app",
		"io.kubernetes.cri.sandbox-name":"cart-7d9","io.kubernetes.cri.sandbox-namespace":"shop"}}'
	put "2/run/containers/storage/overlay-containers/$(id_of e)/userdata/config.json" '{"annotations":{"io.kubernetes.container.name":"proxy",
		"io.kubernetes.pod.name":"cart-7d9","io.kubernetes.pod.namespace":"shop"}}'
	put "2/var/log/containers/cart-7d9_shop_side-car-$(id_of f).log"
	mkdir -p "2/var/log/pods/shop_cart-7d9_$POD"
	put "2/run/containerd/io.containerd.runtime.v2.task/default/$(id_of 1)/config.json" '{"annotations":{"nerdctl/name":"cache"}}'
	prints web '"café ""x"""' db shop/cart-7d9/{app,proxy,side-car} shop/cart-7d9 cache -- names
}

@test "without those files, or with damaged ones, the path names it" {
	cgroups "system.slice/docker-$(id_of a).scope" "machine.slice/libpod-$(id_of c).scope" "$PODS/cri-containerd-$(id_of d).scope" "$PODS" \
		'system.slice/getty@tty\x2d1.service/sub' user.slice lxc.payload.box plain/folder
	put "2/var/lib/docker/containers/$(id_of a)/config.v2.json" '{"Name": "/we'
	mkdir -p 2/var/lib/containers/storage/overlay-containers && mkfifo 2/var/lib/containers/storage/overlay-containers/containers.json
	prints docker:aaaaaaaaaaaa podman:cccccccccccc containerd:dddddddddddd pod:0f9c2a1e getty@tty-1.service user.slice box - -- \
		sed 's/^"*$/-/' <(names)
}

@test "a name chooses a cgroup and stands in findings, on history too, and only in the owner's file" {
	cgroups "system.slice/docker-$(id_of a).scope" system.slice/nginx.service "system.slice/docker-$(id_of b).scope"
	put "2/var/lib/docker/containers/$(id_of a)/config.v2.json" '{"Name":"/web"}'
	sysrec "${roots[@]}"
	for source in "${roots[*]}" "--archive $USEKIT_ARCHIVE"; do
		read -ra from <<<"$source"
		prints "/system.slice/docker-$(id_of a).scope" -- rows cgroup cgstat web "${from[@]}"
		prints 11 -- rows pid pstat --cgroup web "${from[@]}"
		prints 12 -- rows pid pstat --cgroup nginx "${from[@]}"
		prints 13 -- rows pid pstat --cgroup bbbbbb "${from[@]}"
		prints web nginx.service docker:bbbbbbbbbbbb -- rows cgroup_name pstat --by cgroup "${from[@]}"
		contains "$(usestat "${from[@]}")" "Cgroup web is throttled"
	done
	run -1 cgstat we "${roots[@]}"
	rm "$USEKIT_ARCHIVE"/*.tasks.usekit
	prints docker:aaaaaaaaaaaa -- rows cgroup_name cgstat aaaaaa --archive "$USEKIT_ARCHIVE"
}
