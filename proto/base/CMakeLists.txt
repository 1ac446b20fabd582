file(GLOB sources CONFIGURE_DEPENDS *.c)
if(WASI) # which has no process
    list(FILTER sources EXCLUDE REGEX "/streams[.]c$")
endif()
detent_layer(proto_base SOURCES ${sources})
