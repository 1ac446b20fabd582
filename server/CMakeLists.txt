foreach(layer engine log rules replicate scenes page net store host agones detentd)
    add_subdirectory(${layer})
endforeach()
