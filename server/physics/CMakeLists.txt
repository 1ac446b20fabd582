detent_layer(physics
    SOURCES assembly.cpp body.cpp burden.cpp drive.cpp footprint.cpp ground.cpp hindrance.cpp history.cpp joint.cpp
            query.cpp servo.cpp shape.cpp survey.cpp timer.cpp touch.cpp world.cpp
    PUBLIC geometry
    PRIVATE PkgConfig::box2d Threads::Threads)
# Only Box2D calls timer.cpp, so the linker has to be told to take it.
target_link_options(physics INTERFACE LINKER:--undefined=_ZN7b2Timer5ResetEv)
