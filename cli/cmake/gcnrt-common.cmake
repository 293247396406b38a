# What the package and the toolchain file share.

# `gcnrt flags` writes this beside the copies that it unpacks.
include("${CMAKE_CURRENT_LIST_DIR}/gcnrt-folder.cmake" OPTIONAL)
find_program(GCNRT_EXECUTABLE gcnrt HINTS "${_gcnrt_folder}" "${CMAKE_CURRENT_LIST_DIR}/../../../bin" REQUIRED)

# Sets `result` to the options that the variables stand for, and that `gcnrt cc` and `gcnrt flags` spell alike.
function(_gcnrt_options result)
  list(TRANSFORM GCNRT_ARCH PREPEND --offload-arch=)
  list(TRANSFORM GCNRT_DISABLE_PASS PREPEND --disable-pass=)
  set(options ${GCNRT_ARCH} ${GCNRT_DISABLE_PASS})
  if(GCNRT_HEAP_LIMIT)
    string(REPLACE " " "" limit "${GCNRT_HEAP_LIMIT}")
    list(APPEND options "--heap-limit=${limit}")
  endif()
  if(GCNRT_CHECK_HOST)
    list(APPEND options --check-host)
  endif()
  set(${result} ${options} PARENT_SCOPE)
endfunction()

# Has CTest read `script` in `directory` and in each below it, since it may be started in any of them.
function(_gcnrt_include_in_tests directory script)
  set_property(DIRECTORY "${directory}" APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
  get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _gcnrt_include_in_tests("${child}" "${script}")
  endforeach()
endfunction()

function(_gcnrt_write_test_environment)
  set(script "${CMAKE_BINARY_DIR}/CMakeFiles/gcnrt-tests.cmake")
  file(WRITE "${script}" "if(NOT DEFINED ENV{GCNRT_LAUNCHER})
  set(ENV{GCNRT_LAUNCHER} [==[${GCNRT_EXECUTABLE}]==])
endif()
if(NOT DEFINED ENV{OMP_TARGET_OFFLOAD})
  set(ENV{OMP_TARGET_OFFLOAD} MANDATORY)
endif()
")
  _gcnrt_include_in_tests("${CMAKE_SOURCE_DIR}" "${script}")
endfunction()

# Makes the programs that CTest starts go through `gcnrt run`, whatever the test's command is.
function(_gcnrt_test_on_device)
  get_property(is_done GLOBAL PROPERTY _GCNRT_TESTS_ON_DEVICE)
  set_property(GLOBAL PROPERTY _GCNRT_TESTS_ON_DEVICE TRUE)
  if(is_done)
  elseif(CMAKE_VERSION VERSION_LESS 3.19)
    _gcnrt_write_test_environment()
  else()
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _gcnrt_write_test_environment)
  endif()
endfunction()
