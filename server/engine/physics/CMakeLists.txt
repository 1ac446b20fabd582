detent_layer(physics PUBLIC geometry PRIVATE box2d::box2d Threads::Threads)
# The linker has to be told to take what is there for Box2D to call. A sanitizer has a sincosf of its own,
# so asking for that one would not do.
target_link_options(physics INTERFACE LINKER:--undefined=_ZN7b2Timer5ResetEv,--undefined=cosf)
set_source_files_properties(sines.c PROPERTIES COMPILE_OPTIONS "-fno-builtin;-fno-lto;-fno-sanitize=address,thread")
add_subdirectory(drive)
add_subdirectory(query)
add_subdirectory(surface)
