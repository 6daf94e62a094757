// A wave takes a packet from one stack, fills a slot for each lane and pushes it on another stack.
// The layout is that which ROCm's device library expects.
#include "hostcall.hpp"

#include "wave.hpp"

#include <regex>
#include <utility>

namespace emulator {
namespace {

constexpr U64 packets = compute_units * largest_block / lanes;  // one for each wave
constexpr U32 printing = 2;                                     // the number of the service

struct Header {
  U64 next, active_lanes;
  U32 service, waiting;
};

// A message is sent seven words at a time, each time after a word that describes the piece.
struct Slot {
  U64 first : 1, last : 1, : 3, length : 3, message : 56;
  U64 words[7];
};

// A link in a stack has the packet's index in its lower bits, and is never 0.
struct Buffer {
  Header* headers_at;
  Slot (*slots_at)[lanes];
  U64* doorbell_at;
  U64 free, ready, index_mask;

  Header headers[packets];
  Slot slots[packets][lanes];
  U64 doorbell[8];
};

// Null until a kernel may print.
Buffer* buffer = nullptr;

Buffer* new_buffer() {
  auto* const b = new (allocate(sizeof(Buffer), Origin::internal, 0)->bytes) Buffer{};
  b->headers_at = b->headers, b->slots_at = b->slots, b->doorbell_at = b->doorbell;
  b->index_mask = packets - 1;
  for (U64 n = 0; n < packets; ++n) b->headers[n].next = std::exchange(b->free, packets + n);
  return b;
}

// A message has a word that chooses the stream, the format, and then the arguments. A string is
// padded to whole words, and any other argument takes one.
int print(const std::vector<U64>& message) {
  std::size_t next = 1;
  const auto word = [&] { return message.at(next++); };
  const auto string = [&] {
    const std::string text = reinterpret_cast<const char*>(&message.at(next));
    next += text.size() / 8 + 1;
    return text;
  };
  std::FILE* const stream = message.at(0) & 1 ? stderr : stdout;
  static const std::regex pieces("%[^%diouxXfFeEgGaAcspn]*.|[^%]+");
  const std::string format = string();
  int count = 0;
  for (std::sregex_iterator at(format.begin(), format.end(), pieces), end; at != end; ++at) {
    std::string piece = at->str();
    if (piece[0] != '%' || piece == "%%") {
      count += std::fprintf(stream, "%s", piece[0] == '%' ? "%" : piece.c_str());
      continue;
    }
    for (std::size_t star; (star = piece.find('*')) != piece.npos;) {
      piece.replace(star, 1, std::to_string(I32(word())));
    }
    const bool real = std::strchr("fFeEgGaA", piece.back());
    count += piece.back() == 's' ? std::fprintf(stream, piece.c_str(), string().c_str())
             : real ? std::fprintf(stream, piece.c_str(), std::bit_cast<double>(word()))
                    : std::fprintf(stream, piece.c_str(), word());
  }
  return count;
}

// The answer takes the place of the first word: the message's number, or at last printf's result.
void receive(Slot& slot) {
  static auto& messages = *new std::map<U64, std::vector<U64>>;
  static U64 last_message = 0;
  if (slot.first) slot.first = false, slot.message = ++last_message;
  std::vector<U64>& message = messages[slot.message];
  message.insert(message.end(), slot.words, slot.words + slot.length);
  if (!slot.last) return;
  const U64 result = print(message);
  messages.erase(slot.message);
  std::memcpy(&slot, &result, sizeof result);
}

}  // namespace

U64 hostcall_buffer() {
  if (!buffer) buffer = new_buffer();
  return reinterpret_cast<U64>(buffer);
}

void answer_hostcalls() {
  if (!buffer) return;
  Buffer& b = *buffer;
  for (U64 link = std::exchange(b.ready, 0); link; link = b.headers[link % packets].next) {
    Header& header = b.headers[link % packets];
    if (header.service != printing)
      stop("a kernel asks the host for a service other than printing");
    for_lanes(header.active_lanes, [&](unsigned lane) { receive(b.slots[link % packets][lane]); });
    header.waiting = 0;
  }
}

}  // namespace emulator
