# Writes the file PAGE as the C source OUTPUT, which defines what page.h declares.
file(READ "${PAGE}" bytes HEX)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f].)" "0x\\1," bytes "${bytes}")
file(WRITE "${OUTPUT}" "#include \"page.h\"

const unsigned char page_html[] = {
${bytes}};
const size_t page_html_size = sizeof page_html;
")
