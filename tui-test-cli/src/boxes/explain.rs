//! What to do about the engines' less obvious failures.

/// Advice, and the phrases (in lower case) that call for it. The first match wins.
const ADVICE: &[(&str, &[&str])] = &[
    (
        "The name is taken, and nothing was removed. Choose another, or end that box with `tui-test box stop`.",
        &["is already in use"],
    ),
    (
        "The engine could not set up its network; often the machine has no bridge. `--network none` needs none, and \
         builds from the host's cargo cache (run `cargo fetch` first). `--network host` shares the host's network.",
        &[
            "network bridge not found",
            "docker0",
            "failed to create endpoint",
            "unable to find network",
            "network not found",
            "cni network",
            "cni plugin",
            "netavark",
            "slirp4netns",
            "pasta",
            "iptables",
            "could not add \"cni-",
        ],
    ),
    (
        "The engine has no init program. Install catatonit for podman, or docker-init for docker.",
        &["catatonit", "docker-init", "container-init binary"],
    ),
    (
        "The image needs /bin/sh, and the GNU core utilities, findutils, grep and tar.",
        &[
            "/bin/sh: no such file",
            "failed to exec pid1",
            "exec /bin/sh failed",
            "the image has no",
        ],
    ),
    (
        "The engine's OCI runtime cannot start containers on this machine. Choose another with `--runtime`: runc \
         works with the hybrid cgroup layout that crun refuses.",
        &[
            "cgroups in hybrid mode",
            "oci runtime",
            "invalid runtime",
            "unknown runtime",
            "runc create failed",
            "oci permission denied",
            "no logs from conmon",
        ],
    ),
    (
        "The image could not be pulled. With no registry in reach, give a local one to `--image` or `--base`.",
        &[
            "pinging container registry",
            "pull access denied",
            "failed to resolve",
            "no such host",
            "short-name",
            "manifest unknown",
        ],
    ),
];

/// The engine's message, and our advice if we have any.
pub(super) fn explained(stderr: &str) -> String {
    match advice(stderr) {
        Some(advice) => format!("{}\n{advice}", stderr.trim()),
        None => stderr.trim().to_owned(),
    }
}

pub(super) fn advice(stderr: &str) -> Option<&'static str> {
    let stderr = stderr.to_lowercase();
    ADVICE
        .iter()
        .find(|(_, phrases)| phrases.iter().any(|phrase| stderr.contains(phrase)))
        .map(|entry| entry.0)
}
