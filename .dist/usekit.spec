# rpmbuild -tb build/usekit-VERSION.tar.gz, after `make dist`.
# No test has built this on Fedora or RHEL. Debian's rpmspec parses it, and that is all.
Name:           usekit
Version:        0.2.0
Release:        1%{?dist}
Summary:        Tools that tell why a Linux machine or program is slow
License:        MIT
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc make clang systemd-rpm-macros
BuildRequires:  binutils-devel capstone-devel elfutils-debuginfod-client-devel elfutils-devel
BuildRequires:  elfutils-libelf-devel jansson-devel libarchive-devel libbpf-devel libcap-devel
BuildRequires:  libmnl-devel libpfm-devel libtraceevent-devel libzstd-devel ncurses-devel
BuildRequires:  xz-devel zlib-devel
# RHEL 9 has procps 3, and there the tools are built without libproc2.
BuildRequires:  procps-ng-devel
# These are loaded by name, so rpm does not find them.
Requires:       jansson libarchive libpfm ncurses-libs
Recommends:     elfutils-debuginfod-client
# It has a /usr/bin/pstat too.
Conflicts:      sleuthkit

%description
Small monitors, a recorder of history and a profiler. They do the jobs of
uptime, vmstat, mpstat, pidstat, sar and much of perf, with one consistent
output as text, CSV or JSON, and at a low cost.

%prep
%autosetup

%build
%set_build_flags
%make_build

%install
%set_build_flags
%make_install PREFIX=%{_prefix} UNITDIR=%{_unitdir}

%post
%systemd_post sysrec.timer sysrec-flight.service

%preun
%systemd_preun sysrec.timer sysrec-flight.service

%postun
%systemd_postun_with_restart sysrec-flight.service

%files
%license LICENSE
%doc README.md
%{_bindir}/*
%{_unitdir}/sysrec*
%{_datadir}/usekit
%{_datadir}/bash-completion/completions/*
%{_datadir}/fish/vendor_completions.d/*
%{_datadir}/zsh/site-functions/*
%{_mandir}/man*/*
