add_subdirectories()

# The public header must compile as C++ with nothing else on the include path.
add_library(header_in_cxx OBJECT header_in_cxx.cpp)
target_link_libraries(header_in_cxx PRIVATE libdetent libdetent_predict)
