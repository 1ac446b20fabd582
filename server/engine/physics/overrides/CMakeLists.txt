# What takes the place of parts of Box2D's shared library, in a whole process. So programs get it, and a library
# does not, as its host may use Box2D too. Without it a world's course differs slightly, pairs have no limit,
# and only sensors on dynamic bodies notice kinematic ones.
detent_layer(physics_overrides PRIVATE physics box2d::box2d)
set(in_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
target_link_libraries(physics INTERFACE "$<${in_program}:physics_overrides>")

# The linker has to be told to take what is there for Box2D to call. A sanitizer has a sincosf of its own,
# so asking for that one would not do.
foreach(symbol _ZN16b2ContactManager15FindNewContactsEv _ZN7b2Timer5ResetEv _ZN16b2StackAllocator4FreeEPv cosf)
    target_link_options(physics INTERFACE "$<${in_program}:LINKER:--undefined=${symbol}>")
endforeach()
set_source_files_properties(sines.c PROPERTIES COMPILE_OPTIONS "-fno-builtin;-fno-lto;-fno-sanitize=address,thread")
