detent_layer(physics
    SOURCES assembly.cpp body.cpp burden.cpp drive.cpp ground.cpp hindrance.cpp joint.cpp servo.cpp shape.cpp world.cpp
    PUBLIC geometry
    PRIVATE PkgConfig::box2d Threads::Threads)
