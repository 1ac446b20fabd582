# Generates the schema's C code. Run with -P, given PROTOC_C, SOURCE_DIR, OUTPUT_DIR and NAMES.
#
# protobuf-c 1.4 refuses proto3's `optional`, so it is given a copy in which each such field is a
# oneof of one member, which is the same on the wire. So is a list of `ThingEntry`, which stands for
# each `map<string, Thing>` and gives all such maps one C type.
#
# It also writes schema_names.h, with a short name for everything generated:
#
#   Detent__V1__SetTargetAngle               pb_set_target_angle
#   detent__v1__scene__descriptor            pb_scene_descriptor
#   DETENT__V1__SCENE__INIT                  PB_SCENE_INIT
#   DETENT__V1__AXES__AXES_X                 PB_AXES_X
#   DETENT__V1__SHAPE__GEOMETRY_BOX          PB_SHAPE_GEOMETRY_BOX
#   DETENT__V1__SHAPE__HAS_DENSITY_DENSITY   PB_SHAPE_HAS_DENSITY

string(REPLACE "," ";" NAMES "${NAMES}")

foreach(name IN LISTS NAMES)
    file(READ "${SOURCE_DIR}/detent/v1/${name}.proto" text)
    string(REGEX MATCHALL "map<string, [A-Za-z]+" maps "${text}")
    list(APPEND mapped ${maps})
endforeach()
list(TRANSFORM mapped REPLACE ".* " "")
list(JOIN mapped "|" mapped)

foreach(name IN LISTS NAMES)
    file(READ "${SOURCE_DIR}/detent/v1/${name}.proto" text)
    string(REGEX REPLACE "map<string, ([A-Za-z]+)>" "repeated \\1Entry" text "${text}")
    string(REGEX REPLACE "\nmessage (${mapped}) {" "\nmessage \\1Entry { string key = 1; \\1 value = 2; }\\0" text "${text}")
    string(REGEX REPLACE "optional ([A-Za-z0-9]+) ([a-z0-9_]+) = ([0-9]+);" "oneof has_\\2 { \\1 \\2 = \\3; }"
           text "${text}")
    file(WRITE "${OUTPUT_DIR}/detent/v1/${name}.proto" "${text}")
    list(APPEND staged "detent/v1/${name}.proto")
endforeach()
execute_process(COMMAND "${PROTOC_C}" --c_out=. ${staged} WORKING_DIRECTORY "${OUTPUT_DIR}"
                COMMAND_ERROR_IS_FATAL ANY)

set(aliases "#pragma once\n")
foreach(name IN LISTS NAMES)
    file(READ "${OUTPUT_DIR}/detent/v1/${name}.pb-c.h" header)
    string(APPEND aliases "#include \"detent/v1/${name}.pb-c.h\"\n")

    string(REGEX MATCHALL "typedef (struct |enum _)Detent__V1__[A-Za-z0-9]+" types "${header}")
    foreach(type IN LISTS types)
        string(REGEX REPLACE ".*__" "" camel "${type}")
        string(REGEX REPLACE "([A-Z])" "_\\1" snake "${camel}")
        string(TOLOWER "${snake}" snake)
        string(APPEND aliases "typedef Detent__V1__${camel} pb${snake};\n"
               "#define pb${snake}_descriptor detent__v1_${snake}__descriptor\n")
    endforeach()

    string(REGEX MATCHALL "(#define|\n ) DETENT__V1__[A-Z0-9_]+" constants "${header}")
    foreach(constant IN LISTS constants)
        string(REGEX MATCH "DETENT__V1__([A-Z0-9]+(_[A-Z0-9]+)*)__(.*)" constant "${constant}")
        set(owner "${CMAKE_MATCH_1}")
        string(REPLACE "__" "_" member "${CMAKE_MATCH_3}")
        if(member MATCHES "^${owner}_(.*)")
            set(member "${CMAKE_MATCH_1}")
        elseif(NOT member MATCHES "_NOT_SET$" AND member MATCHES "^HAS_(.*)")
            string(LENGTH "${CMAKE_MATCH_1}" doubled)
            math(EXPR length "4 + ${doubled} / 2")
            string(SUBSTRING "${member}" 0 ${length} member)
        endif()
        string(APPEND aliases "#define PB_${owner}_${member} ${constant}\n")
    endforeach()
endforeach()
file(WRITE "${OUTPUT_DIR}/schema_names.h" "${aliases}")
