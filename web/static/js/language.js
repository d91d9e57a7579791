// The choice of language. It is a cookie, since the server words the pages.

const YEAR_SECONDS = 365 * 24 * 3600;

document.querySelector("#language").onchange = ({ target }) => {
  document.cookie = `language=${target.value}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  location.reload();
};
