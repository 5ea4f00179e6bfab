# Narrows the lists of sources to those that need no reader, setting or window.

function(drop_sources_above_the_renderer list)
  set(kept)
  foreach(source ${${list}})
    file(STRINGS ${source} uses
         REGEX "#include .((images|formats|settings|viewport|api|viewer|frontends|cli)/|support/(files|program|driver|desktop|boxes)\\.h|SDL)")
    if(NOT uses)
      list(APPEND kept ${source})
    endif()
  endforeach()
  set(${list} ${kept} PARENT_SCOPE)
endfunction()

list(FILTER test_sources INCLUDE REGEX "^(render|unit)/")
drop_sources_above_the_renderer(test_sources)
drop_sources_above_the_renderer(support_sources)
