# find_package(gcnrt) defines two targets:
#
#   gcnrt::offload  link to it to compile C, C++ and Fortran with OpenMP offload and this runtime
#   gcnrt::gcnrt    the program, as in: add_test(NAME t COMMAND gcnrt::gcnrt run --check $<TARGET_FILE:t>)
#
# It makes CTest run the programs that link to gcnrt::offload on the device, and reads these variables:
#
#   GCNRT_ARCH          a list of processors; by default this machine's GPU, or else gfx90a
#   GCNRT_WAVE64        whether waves have 64 lanes on Radeon processors
#   GCNRT_HEAP_LIMIT    a bound on the device heap, such as 64M
#   GCNRT_CHECK_HOST    whether `gcnrt run --check` sees the host's reads
#   GCNRT_DISABLE_PASS  a list of passes to switch off, or all
if(TARGET gcnrt::offload)
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/gcnrt-common.cmake")

# Sets `result` to what `gcnrt flags` prints, as one group that CMake will not take apart.
function(_gcnrt_flags result)
  _gcnrt_options(options)
  if(GCNRT_WAVE64)
    list(APPEND ARGN --wave64)
  endif()
  execute_process(
    COMMAND "${GCNRT_EXECUTABLE}" flags ${options} ${ARGN}
    RESULT_VARIABLE status
    OUTPUT_VARIABLE flags
    ERROR_VARIABLE message
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "gcnrt flags failed: ${message}")
  endif()
  set(${result} "SHELL:${flags}" PARENT_SCOPE)
endfunction()

function(_gcnrt_define_targets)
  add_executable(gcnrt::gcnrt IMPORTED)
  set_property(TARGET gcnrt::gcnrt PROPERTY IMPORTED_LOCATION "${GCNRT_EXECUTABLE}")
  # The flags name the runtime and the plugin by their digests, so a new gcnrt means new flags.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${GCNRT_EXECUTABLE}")

  add_library(gcnrt::offload INTERFACE IMPORTED)
  _gcnrt_flags(flags --link)
  _gcnrt_flags(fortran_flags --link --fortran)
  target_link_options(gcnrt::offload INTERFACE
    "$<$<NOT:$<LINK_LANGUAGE:Fortran>>:${flags}>" "$<$<LINK_LANGUAGE:Fortran>:${fortran_flags}>")

  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^(C|CXX|Fortran)$")
  execute_process(COMMAND "${GCNRT_EXECUTABLE}" flags --llvm-major
    OUTPUT_VARIABLE major OUTPUT_STRIP_TRAILING_WHITESPACE)
  foreach(language IN LISTS languages)
    set(compiler "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
    if(NOT compiler MATCHES "^(Clang|LLVMFlang) ${major}\\.")
      message(FATAL_ERROR "The ${language} compiler is ${compiler}, but gcnrt's runtime is LLVM ${major} "
        "bitcode. Set CMAKE_${language}_COMPILER to clang-${major}, clang++-${major} or flang-${major}, "
        "or choose another release with GCNRT_LLVM in the environment.")
    endif()
    if(language STREQUAL Fortran)
      _gcnrt_flags(flags --compile --fortran)
    else()
      _gcnrt_flags(flags --compile)
    endif()
    target_compile_options(gcnrt::offload INTERFACE "$<$<COMPILE_LANGUAGE:${language}>:${flags}>")
  endforeach()
endfunction()

_gcnrt_define_targets()
_gcnrt_test_on_device()
