detent_layer(geometry PUBLIC m)
if(DETENT_SANITIZE)
    # Box2D calls it in its innermost loops, and it touches no memory but its own.
    set_source_files_properties(trig.c PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=address,thread")
endif()
