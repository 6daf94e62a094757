// triarch_sort_records: checks the arguments and hands the job to a backend.
#include "core/modules.hpp"
#include "core/placement.hpp"
#include "core/status.hpp"

#include <algorithm>

namespace triarch::impl {
namespace {

std::string key_name(std::size_t index) {
  return "keys[" + std::to_string(index) + "]";
}

Key checked_key(const triarch_key& given, std::size_t index, const SortJob& job) {
  if (given.type < TRIARCH_INT8 || given.type > TRIARCH_FLOAT64) {
    reject(key_name(index) + ".type is " + std::to_string(given.type) +
           ". Use one of TRIARCH_INT8 to TRIARCH_FLOAT64.");
  }
  Key key{given.offset, 0, Kind::floating, given.descending != 0, false};
  if (given.type >= TRIARCH_FLOAT32) {
    key.size = given.type == TRIARCH_FLOAT32 ? 4 : 8;
  } else {
    key.kind = given.type >= TRIARCH_UINT8 ? Kind::unsigned_integer : Kind::signed_integer;
    key.size = static_cast<std::uint8_t>(1 << (given.type - TRIARCH_INT8) % 4);
  }
  if (key.offset > job.record_size || job.record_size - key.offset < key.size) {
    reject(key_name(index) + " takes " + std::to_string(key.size) + " bytes at offset " +
           std::to_string(key.offset) + ", but a record has " + std::to_string(job.record_size) +
           ". Check its offset and type, and record_size.");
  }
  key.aligned = (job.unit_size() | key.offset) % key.size == 0;
  return key;
}

Range checked_hint(Key key, const void* bounds, std::size_t index) {
  key.offset = 0;
  key.aligned = false;
  const auto code = [&](int which, bool descending) {
    key.descending = descending;
    return load_code(key, static_cast<const Byte*>(bounds) + which * key.size);
  };
  const bool descending = key.descending;
  if (code(0, false) > code(1, false)) {
    reject(key_name(index) +
           ".range starts above its end. Give the least value first, for a descending key too.");
  }
  const Code first = code(0, descending), second = code(1, descending);
  return {std::min(first, second), std::max(first, second), ~Code{0}};
}

SortJob checked_job(void* records, std::size_t count, std::size_t record_size,
                    const triarch_key* keys, std::size_t key_count) {
  if (key_count < 1 || key_count > max_keys) {
    reject("key_count is " + std::to_string(key_count) + ". Give 1 to 4 keys.");
  }
  if (!keys) reject("keys is null. Pass an array of key_count keys.");
  if (!record_size) reject("record_size is 0. Pass the size of one record in bytes.");
  if (!records && count) reject("records is null, and count is not 0.");
  // No address space is this large, so the scratch sizes cannot overflow below it.
  if (count > (std::size_t{1} << 56) / record_size) {
    reject("count is " + std::to_string(count) + ": no memory holds that many records of " +
           std::to_string(record_size) + " bytes. Is it a negative number?");
  }
  SortJob job{static_cast<Byte*>(records), count, record_size, {}, true, {}};
  job.keys.count = static_cast<int>(key_count);
  for (std::size_t k = 0; k < key_count; ++k) {
    job.keys.key[k] = checked_key(keys[k], k, job);
    if (keys[k].range) {
      job.hints.of[k] = checked_hint(job.keys.key[k], keys[k].range, k);
    } else {
      job.hinted = false;
    }
  }
  return job;
}

}  // namespace
}  // namespace triarch::impl

triarch_status triarch_sort_records(void* records, size_t count, size_t record_size,
                                    const triarch_key* keys, size_t key_count,
                                    const triarch_context* context) {
  using namespace triarch::impl;
  return guarded(__func__, [&] {
    const Placement request = requested(context);
    const SortJob job = checked_job(records, count, record_size, keys, key_count);
    if (count < 2) return;
    const Placement at = settle(request, owner(records));
    if (at.backend == TRIARCH_BACKEND_CPU) {
      require_host_access("records", records, job.bytes(), true);
    }
    backend(at.backend).sort_records(job, at.place);
  });
}
