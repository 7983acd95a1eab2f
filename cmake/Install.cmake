# Installation and the Debian package. Every path holds the LLVM version, so that the builds for
# two versions can stand side by side; only the one for the newest also has the plain names.
include(CMakePackageConfigHelpers)

set(name loopx-${LLVM_VERSION_MAJOR})
set(staged ${PROJECT_BINARY_DIR}/package)
configure_file(cmake/loopx.pc.in ${staged}/${name}.pc @ONLY)
configure_file(cmake/loopx-config.cmake.in ${staged}/cmake/loopx-config.cmake @ONLY)
configure_file(cmake/loopx-config-version.cmake.in ${staged}/cmake/loopx-config-version.cmake @ONLY)
write_basic_package_version_file(${staged}/cmake/loopx-version.cmake
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(TARGETS loopx DESTINATION lib/${name})
file(CREATE_LINK libloopx.so ${staged}/loopx.plugin SYMBOLIC)
install(FILES cmake/loopx.cfg ${staged}/loopx.plugin DESTINATION lib/${name})
install(FILES include/loopx/loopx.h DESTINATION lib/${name}/include/loopx)
install(DIRECTORY ${staged}/cmake/ DESTINATION lib/cmake/${name})
install(FILES cmake/loopx-targets.cmake DESTINATION lib/cmake/${name})
install(FILES ${staged}/${name}.pc DESTINATION lib/pkgconfig)
install(FILES LICENSE CHANGELOG.md DESTINATION share/doc/${name})
install(DIRECTORY docs/ DESTINATION share/doc/${name})

install(TARGETS loopx-report DESTINATION lib/${name})
set(commands loopx-report-${LLVM_VERSION_MAJOR})
list(GET supported 0 newest)
if(LLVM_VERSION_MAJOR EQUAL newest)
  list(APPEND commands loopx-report)
  install(FILES ${staged}/${name}.pc DESTINATION lib/pkgconfig RENAME loopx.pc)
endif()
foreach(command IN LISTS commands)
  file(CREATE_LINK ../lib/${name}/loopx-report ${staged}/${command} SYMBOLIC)
  install(FILES ${staged}/${command} DESTINATION bin)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ${name})
set(CPACK_PACKAGE_CONTACT "The loopx project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Makes loops faster with the same results, when clang-${LLVM_VERSION_MAJOR} loads it at -O2 or -O3.")
# dpkg-shlibdeps misses libLLVM where it reaches it through a link of the development package.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_VERSION_MAJOR}, libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS lld-${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
