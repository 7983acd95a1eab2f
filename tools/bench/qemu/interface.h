/* The part of qemu's plugin interface that the counter uses. Debian ships no header for it. */
#ifndef LOOPX_BENCH_QEMU_INTERFACE_H
#define LOOPX_BENCH_QEMU_INTERFACE_H

#include <stddef.h>
#include <stdint.h>

typedef struct qemu_plugin_tb Translation;
typedef struct qemu_plugin_insn Instruction;
typedef void SystemCallHook(uint64_t, unsigned, int64_t number);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t, void (*)(uint64_t, Translation *));
void qemu_plugin_register_vcpu_tb_exec_cb(Translation *, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t, SystemCallHook *);
void qemu_plugin_register_atexit_cb(uint64_t, void (*)(uint64_t, void *), void *);
size_t qemu_plugin_tb_n_insns(const Translation *);
Instruction *qemu_plugin_tb_get_insn(const Translation *, size_t);
const void *qemu_plugin_insn_data(const Instruction *);

/* The plugin defines these. */
int qemu_plugin_install(uint64_t id, const void *information, int count, char **arguments);
extern const int qemu_plugin_version;

#endif
