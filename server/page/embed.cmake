# Writes the file INPUT, or nothing if none is named, as the C source OUTPUT, which defines page.h's NAME.
if(INPUT)
    file(READ "${INPUT}" bytes HEX)
endif()
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f].)" "0x\\1," bytes "${bytes}")
file(WRITE "${OUTPUT}" "#include \"page.h\"

static const unsigned char bytes[] = {
${bytes}0};
const page_file ${NAME} = {bytes, sizeof bytes - 1};
")
