add_executable(spectrometer main.cpp spectrometer.cpp)
target_link_libraries(spectrometer PRIVATE yoke::yoke CLI11::CLI11 fmt::fmt)
yoke_embed(spectrometer filter.kernel)
# Reading the command line takes no time to run, and long to optimise.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
