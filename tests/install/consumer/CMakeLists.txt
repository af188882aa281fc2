# A game that builds Tephra as a part of itself: from the git repository URL, or from the folder SOURCE.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)

if(URL)
  include(FetchContent)
  FetchContent_Declare(tephra GIT_REPOSITORY ${URL} GIT_TAG main)
  FetchContent_MakeAvailable(tephra)
else()
  add_subdirectory(${SOURCE} _deps/tephra-build) # where FetchContent left its objects
endif()
add_subdirectory(${TEPHRA_DATA_DIR}/examples examples)
