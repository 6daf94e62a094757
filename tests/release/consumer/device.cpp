// Uses each released name of the headers for device sources. examples/grids uses
// <triarch/launch.hpp>.
#include <triarch/device.hpp>
#include <triarch/sort.hpp>
#include <triarch/wave.hpp>

#include <functional>
#include <string>

bool device_headers_work() {
  namespace wave = triarch::wave;
  triarch::device_buffer<double> buffer(4);
  double numbers[] = {3, 0, 4, 0}, *const p = buffer.data();
  triarch::copy(numbers, numbers + buffer.size(), p);
  triarch::for_each(1, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    double v[3] = {p[0], p[1], p[2]}, one = wave::size() + wave::lane();
    wave::add(p + 3, wave::norm(v));
    wave::normalise(v);
    const wave::peers same(i);
    same.reduce(one);
    if (same.is_leader() && same.mask() == same.count()) wave::atomic_exchange(p + 1, one);
    wave::atomic_add(p + 1, v[1]);
  });
  triarch::synchronize();
  triarch::sort(p, p + 4, std::greater<>());
  triarch::sort_by_key(p, p + 2, p + 2);
  triarch::copy(p, p + 4, numbers);
  return numbers[0] == 4 && numbers[1] == 5 && numbers[2] == 1 && numbers[3] == 3 &&
         triarch::device_backend == std::string("cpu");
}
