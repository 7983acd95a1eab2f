# The targets that a project uses, whether loopx is installed or built as part of it.
function(loopx_add_targets plugin headers)
  # -fplugin lets clang-19 see the options and ccache see the plugin. The entry in the dependency
  # file has objects rebuilt when the plugin changes.
  set(clang_flags -fplugin=${plugin} -fpass-plugin=${plugin} -Xclang=-fdepfile-entry=${plugin})
  add_library(loopx::plugin INTERFACE IMPORTED GLOBAL)
  target_compile_options(loopx::plugin INTERFACE
    "$<$<COMPILE_LANGUAGE:C,CXX>:${clang_flags};-I${headers}>"
    "$<$<COMPILE_LANG_AND_ID:Fortran,LLVMFlang>:-fpass-plugin=${plugin}>")

  add_library(loopx::lto INTERFACE IMPORTED GLOBAL)
  target_link_libraries(loopx::lto INTERFACE loopx::plugin)
  target_link_options(loopx::lto INTERFACE -fuse-ld=lld LINKER:--load-pass-plugin=${plugin})
endfunction()
