# CPack runs this on the staged files, to follow Debian where it differs from other systems.

set(share ${CPACK_TEMPORARY_DIRECTORY}/main${CPACK_PACKAGING_INSTALL_PREFIX}/share)
if(CPACK_GENERATOR STREQUAL DEB)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
  execute_process(COMMAND gzip -9n ${share}/man/man1/swoop.1 COMMAND_ERROR_IS_FATAL ANY)
endif()
