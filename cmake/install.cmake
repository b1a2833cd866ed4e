# Run by `cmake --install`: copies the toolkit tree from TOOLKIT so that the prefix is its root.

set(destination "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
file(GLOB present "${destination}/*")
if(present AND NOT EXISTS "${destination}/lib64/libbelay.so")
  message(FATAL_ERROR "${destination} holds other files. Give Belay a folder of its own: --prefix /opt/belay")
endif()
if(NOT EXISTS "${TOOLKIT}/bin/belay")
  message(FATAL_ERROR "There is nothing to install yet: run ./dev build first")
endif()

# Relative links stay links. Absolute ones lead into the sources, whose content is copied, or to LLVM.
function(belay_install_entry relative)
  set(source "${TOOLKIT}/${relative}")
  set(target "${destination}/${relative}")
  set(link "")
  if(IS_SYMLINK "${source}")
    file(READ_SYMLINK "${source}" link)
  endif()
  if(link AND (relative STREQUAL "llvm" OR NOT IS_ABSOLUTE "${link}"))
    file(CREATE_LINK "${link}" "${target}" SYMBOLIC)
  elseif(IS_DIRECTORY "${source}")
    file(MAKE_DIRECTORY "${target}")
    file(GLOB children RELATIVE "${TOOLKIT}" "${source}/*")
    # Packages that were installed into the build's toolkit are not part of Belay.
    list(FILTER children EXCLUDE REGEX "__pycache__|^opp/vendors/")
    foreach(child IN LISTS children)
      belay_install_entry("${child}")
    endforeach()
  else()
    # A new file, so that a running program keeps the old one.
    file(REMOVE "${target}")
    file(COPY_FILE "${source}" "${target}")
  endif()
endfunction()

belay_install_entry("")
message(STATUS "Installed Belay. To use it: source ${CMAKE_INSTALL_PREFIX}/set_env.sh")
