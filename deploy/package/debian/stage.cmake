# Run by CPack on the installed files, to do what only a Debian package wants.
set(root "${CPACK_TEMPORARY_DIRECTORY}")

file(GLOB pages "${root}/usr/share/man/man1/*.1")
if(pages)
    execute_process(COMMAND gzip -9 --no-name ${pages} COMMAND_ERROR_IS_FATAL ANY)
endif()

# `cmake --install` leaves /etc alone, as it would overwrite settings that dpkg knows to keep.
file(COPY "${root}/usr/share/doc/detent/examples/detent.env" DESTINATION "${root}/etc/detent")

# Whatever the umask was.
execute_process(COMMAND chmod -R u=rwX,go=rX "${root}" COMMAND_ERROR_IS_FATAL ANY)
