# lit supplies `config`.
# ruff: noqa: F821
import os
import shutil

import lit.formats

config.name = "loopx"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".c", ".cpp", ".f90", ".test"]
config.excludes = ["Inputs", "probe"]
config.test_source_root = os.path.join(config.source_root, "test")
config.test_exec_root = os.path.join(config.build_root, "test")

plugin = os.path.join(config.build_root, "lib", "libloopx.so")
inputs = os.path.join(config.test_source_root, "Inputs")
# conda-forge keeps FileCheck in libexec.
utilities = os.path.join(config.llvm_bin, "..", "libexec", "llvm")
path = [os.path.join(config.build_root, "bin"), config.llvm_bin, utilities, os.environ["PATH"]]
if config.sanitized:
    config.available_features.add("sanitized")
    path.insert(0, os.path.join(config.test_exec_root, "sanitized"))
config.environment["PATH"] = os.pathsep.join(path)
config.environment["LOOPX_PLUGIN"] = plugin
config.environment["LOOPX"] = os.path.dirname(plugin)
config.environment["LOOPX_LLVM_VERSION"] = str(config.llvm_major)
config.environment.update({k: v for k, v in os.environ.items() if k.startswith("LOOPX_PROBE_")})
config.available_features.add(f"llvm-{config.llvm_major}")
if shutil.which("qemu-aarch64"):
    config.available_features.add("qemu")
# These load the plugin, so one from another LLVM will not do.
for tool in ["lld", "flang"]:
    if shutil.which(tool, path=config.llvm_bin):
        config.available_features.add(tool)
for tool in ["ccache", "dpkg-shlibdeps", "git", "meson", "pkg-config"]:
    if shutil.which(tool):
        config.available_features.add(tool)
if all(os.path.isdir(f"/usr/lib/python3/dist-packages/{name}") for name in ["yaml", "pygments"]):
    config.available_features.add("opt-viewer")
other_clang = shutil.which("clang-19" if config.llvm_major == 22 else "clang-22")
if other_clang:
    config.available_features.add("other-clang")

project = os.path.join(inputs, "project")
config.substitutions += [
    ("%documented", os.path.join(inputs, "documented")),
    # Makes a copy of a small user's project the current folder.
    ("%enter-project", f"rm -rf %t && cp -r {project} %t && cd %t"),
    ("%install", "cmake --install %build --prefix %t/prefix > /dev/null"),
    ("%gained", f"FileCheck {project}/gained.check --implicit-check-not=warning:"),
    ("%kernel", os.path.join(project, "kernel.c")),
    ("%other-clang", other_clang or "false"),
    ("%opt", f"opt -load-pass-plugin={plugin} -verify-each -loopx-verify"),
    ("%clang", f"clang -I{inputs} -fplugin={plugin} -fpass-plugin={plugin} -mllvm -loopx-verify"),
    ("%emit-ir", f"clang -I{inputs} -O2 -Xclang -disable-llvm-passes -S -emit-llvm -o -"),
    ("%same-results", os.path.join(inputs, "same-results")),
    ("%plugin", plugin),
    ("%llvm-major", str(config.llvm_major)),
    ("%build", config.build_root),
    ("%root", config.source_root),
]
