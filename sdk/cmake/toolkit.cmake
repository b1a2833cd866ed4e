# Sets BELAY_TOOLKIT to the toolkit's root, through whichever of its links this folder was reached.
set(BELAY_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}")
while(NOT EXISTS "${BELAY_TOOLKIT}/bin/bisheng" OR NOT EXISTS "${BELAY_TOOLKIT}/set_env.sh")
  if(BELAY_TOOLKIT STREQUAL "/")
    message(FATAL_ERROR "${CMAKE_CURRENT_LIST_DIR} is not inside a toolkit that has been built")
  endif()
  get_filename_component(BELAY_TOOLKIT "${BELAY_TOOLKIT}" DIRECTORY)
endwhile()
set(BELAY_TOOLKIT "${BELAY_TOOLKIT}" CACHE INTERNAL "")
