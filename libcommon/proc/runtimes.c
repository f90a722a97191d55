#include "proc/runtimes.h"

#include <pwd.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/scan.h"
#include "proc/cgroup.h"
#include "proc/json.h"

static const char *string_in(const json *object, const char *key)
{
	return json_text(json_member(object, key));
}

/* From a container's labels or annotations. The one that only holds its pod together has no name.
 */
static char *name_in_labels(const json *labels)
{
	static const char *const keys[][3] = {
		{ "io.kubernetes.pod.namespace", "io.kubernetes.pod.name",
		  "io.kubernetes.container.name" },
		{ "io.kubernetes.cri.sandbox-namespace", "io.kubernetes.cri.sandbox-name",
		  "io.kubernetes.cri.container-name" },
	};

	for (size_t i = 0; i < ARRAY_LEN(keys); i++) {
		const char *space = string_in(labels, keys[i][0]),
			   *pod = string_in(labels, keys[i][1]);
		const char *own = string_in(labels, keys[i][2]);

		if (space && pod)
			return mem_format("%s/%s/%s", space, pod, own ? own : "pause");
	}
	return string_in(labels, "nerdctl/name") ? mem_string(string_in(labels, "nerdctl/name"))
						 : NULL;
}

/* It frees `path`, which is that of a container's description for runc. */
static char *name_in_bundle(int root, char *path)
{
	json *bundle = json_read_file(root, path);
	char *name = name_in_labels(json_member(bundle, "annotations"));

	json_close(bundle);
	return name;
}

/* Where a runtime keeps its data. The caller frees it. */
static char *data_folder(const struct container *container, const char *runtime)
{
	const struct passwd *user = container->uid > 0 ? getpwuid((uid_t)container->uid) : NULL;

	return user ? mem_format("%s/.local/share/%s", user->pw_dir, runtime)
		    : mem_format("var/lib/%s", runtime);
}

static char *ask_docker(int root, const struct container *container)
{
	json *settings = container->uid > 0
				 ? NULL
				 : json_read_file(root, mem_string("etc/docker/daemon.json"));
	const char *moved = string_in(settings, "data-root");
	char *folder = moved ? mem_string(moved) : data_folder(container, "docker");
	json *about = json_read_file(
		root, mem_format("%s/containers/%s/config.v2.json", folder, container->id));
	char *name = name_in_labels(json_member(json_member(about, "Config"), "Labels"));
	const char *own = string_in(about, "Name");

	if (!name && own)
		name = mem_string(own + (own[0] == '/'));
	json_close(about);
	json_close(settings);
	free(folder);
	return name;
}

/* It frees `path`. */
static char *name_in_storage(int root, char *path, const char *id)
{
	json *all = json_read_file(root, path);
	char *name = NULL;

	for (size_t i = 0; !name && json_element(all, i); i++) {
		const json *one = json_element(all, i);
		const char *own_id = string_in(one, "id");
		const char *own = json_text(json_element(json_member(one, "names"), 0));

		if (own && own_id && strcmp(own_id, id) == 0)
			name = mem_string(own);
	}
	json_close(all);
	return name;
}

/* One that was started with --rm is in the second list. */
static char *ask_podman(int root, const struct container *container)
{
	static const char *const lists[] = { "overlay-containers/containers",
					     "overlay-containers/volatile-containers",
					     "btrfs-containers/containers",
					     "vfs-containers/containers" };
	char *folder = data_folder(container, "containers"), *name = NULL;

	for (size_t i = 0; !name && i < ARRAY_LEN(lists); i++)
		name = name_in_storage(root, mem_format("%s/storage/%s.json", folder, lists[i]),
				       container->id);
	free(folder);
	return name;
}

struct search {
	int root;
	const char *folder, *id;
	char *name;
};

static void try_namespace(void *context, const char *entry, uint64_t inode)
{
	struct search *search = context;

	(void)inode;
	if (!search->name)
		search->name =
			name_in_bundle(search->root, mem_format("%s/%s/%s/config.json",
								search->folder, entry, search->id));
}

/* POD_NAMESPACE_CONTAINER-ID.log for a container, and NAMESPACE_POD_UID for a pod. */
static void try_log(void *context, const char *entry, uint64_t inode)
{
	struct search *search = context;
	const char *id = search->name ? NULL : strstr(entry, search->id);
	char *before = mem_substring(entry, id && id > entry ? (size_t)(id - entry - 1) : 0);
	string_list words = string_list_split(before, "_");

	(void)inode;
	if (words.count == 3)
		search->name =
			mem_format("%s/%s/%s", words.items[1], words.items[0], words.items[2]);
	else if (words.count == 2)
		search->name = mem_format("%s/%s", words.items[0], words.items[1]);
	string_list_free(&words);
	free(before);
}

static char *search_in(int root, const char *folder, file_visitor *attempt, const char *id)
{
	struct search search = { .root = root, .folder = folder, .id = id };

	file_list(root, folder, attempt, &search);
	return search.name;
}

char *runtimes_name(int root, const struct container *container)
{
	static const char *const tasks[] = { "run/containerd/io.containerd.runtime.v2.task",
					     "run/k3s/containerd/io.containerd.runtime.v2.task" };
	const char *id = container->id;
	char *name = NULL;

	if (container->runtime == RUNTIME_POD)
		return search_in(root, "var/log/pods", try_log, id);
	if (container->runtime == RUNTIME_PODMAN)
		return ask_podman(root, container);
	if (container->runtime == RUNTIME_CRIO)
		name = name_in_bundle(
			root,
			mem_format(
				"run/containers/storage/overlay-containers/%s/userdata/config.json",
				id));
	for (size_t i = 0; !name && container->runtime != RUNTIME_DOCKER && i < ARRAY_LEN(tasks);
	     i++)
		name = search_in(root, tasks[i], try_namespace, id);
	if (!name)
		name = ask_docker(root, container);
	return name ? name : search_in(root, "var/log/containers", try_log, id);
}

char *runtimes_short_name(const char *path)
{
	int root = file_open_folder(AT_FDCWD, "/");
	char *name = cgroup_short_name(path, runtimes_name, root);

	file_close(&root);
	return name;
}
