#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <forward_list>

namespace opbench::ops {

// Any thread may read this map without a lock, while one at a time adds to it. A Key has hash().
template <class Key, class Value, int BucketBits>
class Memo {
 public:
  // Returns the value that was added last for `key`, or null. It stays valid as long as the map.
  const Value* find(const Key& key) const {
    const Entry* entry = buckets_[bucket_of(key)].load(std::memory_order_acquire);
    while (entry != nullptr && entry->key != key) entry = entry->next;
    return entry == nullptr ? nullptr : &entry->value;
  }

  const Value& add(const Key& key, const Value& value) {
    auto& bucket = buckets_[bucket_of(key)];
    entries_.push_front({key, value, bucket.load(std::memory_order_relaxed)});
    bucket.store(&entries_.front(), std::memory_order_release);
    return entries_.front().value;
  }

 private:
  struct Entry {
    Key key;
    Value value;
    const Entry* next;
  };

  static std::size_t bucket_of(const Key& key) {
    return key.hash() * 0x9e3779b97f4a7c15U >> (64 - BucketBits);
  }

  std::array<std::atomic<const Entry*>, std::size_t{1} << BucketBits> buckets_{};
  std::forward_list<Entry> entries_;
};

}  // namespace opbench::ops
