#pragma once

#include "harness/regions/table.h"

namespace opbench::harness::preload {

// This is the OpenMP runtime that some code would have called without us. A process may hold
// several, since wheels bundle their own.
class Runtime {
 public:
  // `entry` is a function that the code calls.
  Runtime(const void* code, const char* entry);

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(symbol(name));
  }

  bool holds(const void* code) const;

 private:
  void* symbol(const char* name) const;

  void* handle_;

 public:
  int (*level)() = find<int()>("omp_get_level");
  int (*active_level)() = find<int()>("omp_get_active_level");
  int (*most_active_levels)() = find<int()>("omp_get_max_active_levels");
  int (*default_team)() = find<int()>("omp_get_max_threads");
  int (*team)() = find<int()>("omp_get_num_threads");
  int (*thread)() = find<int()>("omp_get_thread_num");
};

// This is what a process knows of a site.
struct LocalSite {
  LocalSite(const void* function, const void* caller, const char* entry, const char* location);

  Runtime runtime;
  int index = -1;  // It points into the table's sites. A negative one is not audited.
};

// Threads share this map from an address to what is known of it. Nothing is ever removed.
template <class Value>
class ByAddress {
 public:
  // Making a value may take the loader's lock, so no other is held. Two threads may each make one.
  template <class... Arguments>
  Value& get(const void* key, const Arguments&... arguments) {
    auto& first = buckets_[reinterpret_cast<std::uintptr_t>(key) / 16 % buckets_.size()];
    for (Node* node = first.load(std::memory_order_acquire); node != nullptr; node = node->next) {
      if (node->key == key) return node->value;
    }
    auto* node = new Node{key, first.load(), Value(arguments...)};
    while (!first.compare_exchange_weak(node->next, node)) {
    }
    return node->value;
  }

 private:
  struct Node {
    const void* key;
    Node* next;
    Value value;
  };

  std::array<std::atomic<Node*>, 256> buckets_{};
};

}  // namespace opbench::harness::preload
