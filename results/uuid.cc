#include "results/uuid.h"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

namespace opbench::results {

std::string random_uuid() { return to_string(boost::uuids::random_generator()()); }

std::string uuid_of_text(const std::string& text) {
  return to_string(boost::uuids::name_generator_sha1(boost::uuids::ns::oid())(text));
}

}  // namespace opbench::results
