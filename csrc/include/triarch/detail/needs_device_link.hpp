// The build includes this header in each SEPARABLE SYCL source. A host linker would accept such an
// object without a device link, and its kernels would be found missing only at run time. So the
// object refers to a symbol that only the device link defines.
#pragma once

#if !defined(__SYCL_DEVICE_ONLY__)
extern "C" [[gnu::visibility("hidden")]] const char triarch_separable_code_needs_a_device_link;
[[gnu::used, gnu::retain]] static const char* const triarch_detail_device_link =
    &triarch_separable_code_needs_a_device_link;
#endif
